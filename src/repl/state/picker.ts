import type { Choice } from '../../core/slash-command.js';
import { STEPS } from './composer.js';
import type { Key } from './key.js';

export interface Picker {
  kind: 'picker';
  title: string;
  choices: Choice<unknown>[];
  filter: string;
  /** An index into the choices that match. */
  selected: number;
}

export function matching({ choices, filter }: Picker): Choice<unknown>[] {
  return choices.filter(({ label }) => label.toLowerCase().includes(filter.toLowerCase()));
}

export function pressInPicker(picker: Picker, key: Key): Picker | { picked: unknown } {
  const choices = matching(picker);
  const choice = choices[picker.selected];
  const step = STEPS[key.name];
  if (key.name === 'escape' || key.name === 'ctrl+c') return { picked: undefined };
  if (key.name === 'enter' && choice) return { picked: choice.value };
  if (step && choice) return { ...picker, selected: (picker.selected + step + choices.length) % choices.length };
  if (key.name === 'backspace') return { ...picker, filter: [...picker.filter].slice(0, -1).join(''), selected: 0 };
  return key.text ? { ...picker, filter: picker.filter + key.text.replace(/\s/g, ' '), selected: 0 } : picker;
}
