import { Box, Static, type SuspendTerminal, Text, useApp, useCursor, useInput, usePaste, useStdout } from 'ink';
import { type Ref, useImperativeHandle } from 'react';
import type { Key } from '../state/key.js';
import type { Frame } from '../view/lines.js';
import { pasteKey, toKeys } from './keys.js';

/** What Ink offers only to components. */
export interface Handle {
  suspend: SuspendTerminal;
  write(data: string): void;
}

interface Props {
  /** All that has been printed. Ink draws only what is new in it. */
  printed: string[];
  frame: Frame;
  onKey(key: Key): void;
  ref: Ref<Handle>;
}

export function App({ printed, frame, onKey, ref }: Props) {
  const { suspendTerminal } = useApp();
  const { write } = useStdout();
  useImperativeHandle(ref, () => ({ suspend: suspendTerminal, write }), [suspendTerminal, write]);
  useInput((input, key) => toKeys(input, key).forEach(onKey));
  usePaste((text) => onKey(pasteKey(text)));
  useCursor().setCursorPosition(frame.cursor);
  return (
    <>
      <Static items={printed}>{(text, index) => <Text key={index}>{text || ' '}</Text>}</Static>
      <Box flexDirection="column">
        {frame.lines.map((line, row) => (
          <Text key={row} wrap="truncate">
            {line || ' '}
          </Text>
        ))}
      </Box>
    </>
  );
}
