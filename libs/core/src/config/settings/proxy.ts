import { z } from 'zod';
import { CountersignError } from '../../errors';

const PUBLIC_URL = 'must be a scheme and a host with no path, such as https://countersign.example.com.';
const PROXY = 'must be an IP address or a range, such as 127.0.0.1 or 10.0.0.0/8.';

/** Read as an origin. The Action Center cannot be served below a path. */
export const publicUrlField = z.string().transform((text, context) => {
  const url = URL.parse(text.trim());
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  context.addIssue(PUBLIC_URL);
  return z.NEVER;
});

const addressOrRange = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()]);

export const trustedProxiesField = z.array(
  z.string().refine((text) => addressOrRange.safeParse(text).success, PROXY),
);

export interface ProxySettings {
  publicUrl?: string;
  trustedProxies: string[];
}

/** What these variables set. They win over config.yml. */
export function proxyOverrides(environment: Record<string, string | undefined>): Partial<ProxySettings> {
  const read = <T>(name: string, fault: string, parse: (text: string) => T | undefined): T | undefined => {
    const text = environment[name]?.trim();
    if (!text) return undefined;
    const value = parse(text);
    if (value === undefined) throw new CountersignError('BAD_INPUT', `${name} is "${text}". It ${fault}`);
    return value;
  };
  return {
    publicUrl: read('COUNTERSIGN_PUBLIC_URL', PUBLIC_URL, (text) => publicUrlField.safeParse(text).data),
    trustedProxies: read(
      'COUNTERSIGN_TRUSTED_PROXIES',
      `${PROXY} Separate several with commas.`,
      (text) => trustedProxiesField.safeParse(text.split(/[\s,]+/)).data,
    ),
  };
}
