import { expect, test } from 'vitest';
import { withoutEntities } from '../../../src/extensions/aliases/entities.js';

test.each([
  ['a &amp;&amp; b 2&gt;&amp;1', 'a && b 2>&1'],
  ['echo &quot;a &lt; b&quot;', 'echo "a < b"'],
  ["a 2>&1 &amp;&amp; grep '&lt;' b", "a 2>&1 && grep '&lt;' b"],
  ["sed 's/&amp;/and/' a", "sed 's/&amp;/and/' a"],
  ['cat > a <<E\nR&amp;D\nE', 'cat > a <<E\nR&amp;D\nE'],
])('%j is read as %j', (given, meant) => {
  expect(withoutEntities(given)).toBe(meant);
});
