import { Box, type SuspendTerminal, Text, useApp, useCursor, useInput, usePaste, useStdout } from 'ink';
import { type Ref, useImperativeHandle } from 'react';
import type { Key } from '../state/key.js';
import type { Frame } from '../view/lines.js';
import { pasteKey, toKeys } from './keys.js';

/** What Ink offers only to components. */
export interface Handle {
  suspend: SuspendTerminal;
  /** Prints above the live area. */
  write(data: string): void;
}

interface Props {
  frame: Frame;
  onKey(key: Key): void;
  ref: Ref<Handle>;
}

export function App({ frame, onKey, ref }: Props) {
  const { suspendTerminal } = useApp();
  const { write } = useStdout();
  useImperativeHandle(ref, () => ({ suspend: suspendTerminal, write }), [suspendTerminal, write]);
  useInput((input, key) => toKeys(input, key).forEach(onKey));
  usePaste((text) => onKey(pasteKey(text)));
  useCursor().setCursorPosition(frame.cursor);
  return (
    <Box flexDirection="column">
      {frame.lines.map((line, row) => (
        <Text key={row} wrap="truncate">
          {line || ' '}
        </Text>
      ))}
    </Box>
  );
}
