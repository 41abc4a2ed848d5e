import { clientAddress } from './client-address';

it.each([
  ['no proxy is trusted', '127.0.0.1', '192.0.2.1', [], '127.0.0.1'],
  ['the peer is no proxy', '192.0.2.9', '192.0.2.1', ['127.0.0.1'], '192.0.2.9'],
  ['the peer is the proxy', '::ffff:127.0.0.1', '192.0.2.1', ['127.0.0.1'], '192.0.2.1'],
  ['the client wrote a hop itself', '127.0.0.1', '192.0.2.7, 192.0.2.1', ['127.0.0.1'], '192.0.2.1'],
  ['there are two proxies', '10.0.0.2', '192.0.2.1:5000, 10.1.0.3', ['10.0.0.0/8'], '192.0.2.1'],
  ['it is IPv6', '::1', '[2001:db8::1]:443', ['::1'], '2001:db8::1'],
  ['the header is no address', '127.0.0.1', 'unknown', ['127.0.0.1'], '127.0.0.1'],
  ['there is no header', '127.0.0.1', undefined, ['127.0.0.1'], '127.0.0.1'],
])('finds the client when %s', (_, peer, header, proxies, client) => {
  expect(clientAddress(peer, header, proxies)).toBe(client);
});
