import { expect, test } from 'vitest';
import { isPrivateAddress } from '../../../src/extensions/web/address.js';
import { fetchEffect, webUrl } from '../../../src/extensions/web/download.js';

// Nothing here opens a connection.
test.each(
  `127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.10.10 100.64.0.1 224.0.0.1
   255.255.255.255 ::1 :: fe80::1 fe80::1%eth0 fd12::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1 64:ff9b::a00:1
   2002:a00:1::`.split(/\s+/),
)('%s is private', (address) => {
  expect(isPrivateAddress(address)).toBe(true);
});

test.each('11.0.0.1 172.32.0.1 100.128.0.1 2a00::1 ::ffff:11.0.0.1 64:ff9b::b00:1'.split(' '))(
  '%s is public',
  (address) => {
    expect(isPrivateAddress(address)).toBe(false);
  },
);

test.each([
  ['http://localhost:3000/', '127.0.0.1'],
  ['http://App.LOCALHOST./', '127.0.0.1'],
  ['http://2130706433/', '127.0.0.1'],
  ['http://0x7f.1/', '127.0.0.1'],
  ['http://[::1]/', '::1'],
  ['https://localhost.docs.test/', undefined],
])('the first approval of %s names the address %s', (url, address) => {
  expect(fetchEffect(webUrl(url)).privateAddress).toBe(address);
});

test.each(['file:///notes.txt', 'data:text/plain,x', 'two words', 'https://docs.test@other.test/'])(
  '%s is refused',
  (url) => {
    expect(() => webUrl(url)).toThrow(/not an http or https URL|user name/);
  },
);
