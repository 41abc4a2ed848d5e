/** Cookies ignore ports, so a preview must not share a host name with the page that holds the sign-in. */
export function previewUrl(port: number, signedInAt: string): string {
  return `http://${signedInAt === 'localhost' ? '127.0.0.1' : 'localhost'}:${port}/`;
}
