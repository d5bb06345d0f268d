import { expect, test, vi } from 'vitest';
import { mcpSession, mockServer } from './support.js';

const loaded = vi.hoisted(() => vi.fn());
vi.mock('@modelcontextprotocol/client', (original) => {
  loaded();
  return original();
});

test('the SDK is loaded only for a server that starts', async () => {
  await mcpSession({}, { home: {} }).tools();
  await mcpSession({ off: { ...mockServer(), disabled: true } }).slash('mcp');
  expect(loaded).not.toHaveBeenCalled();
  await mcpSession({ notes: mockServer() }).tools();
  expect(loaded).toHaveBeenCalled();
});
