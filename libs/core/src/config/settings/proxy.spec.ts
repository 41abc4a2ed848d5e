import { proxyOverrides } from './proxy';
import { parseSettings } from './settings';

it('reads the public URL as an origin, and several proxies from a variable', () => {
  expect(parseSettings('publicUrl: HTTPS://Box.example.com:443/').publicUrl).toBe('https://box.example.com');
  expect(
    proxyOverrides({ COUNTERSIGN_TRUSTED_PROXIES: '10.0.0.0/8, ::1', COUNTERSIGN_PUBLIC_URL: '' }),
  ).toEqual({
    trustedProxies: ['10.0.0.0/8', '::1'],
  });
});

it.each([
  'box.example.com',
  'https://example.com/countersign',
  'ftp://example.com',
  'https://me@example.com',
])('refuses the public URL %s', (url) => {
  expect(() => parseSettings(`publicUrl: ${url}`)).toThrow('a scheme and a host');
  expect(() => proxyOverrides({ COUNTERSIGN_PUBLIC_URL: url })).toThrow('COUNTERSIGN_PUBLIC_URL');
});

it('refuses a proxy that is no address', () => {
  expect(() => parseSettings('trustedProxies: [nginx]')).toThrow('an IP address or a range');
});
