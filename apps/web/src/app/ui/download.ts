export function download(href: string, name: string): void {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

export function downloadContent(content: BlobPart, name: string): void {
  const href = URL.createObjectURL(new Blob([content]));
  download(href, name);
  URL.revokeObjectURL(href);
}
