import { isOwnName } from '../../catalog/catalog.js';
import { messageOf } from '../../core/errors.js';
import { type Emit, info, warning } from '../../core/events.js';
import type { OllamaApi, ShownModel } from './api.js';

/** Ollama prints this as a Go struct, so the model is shown no usable tool. */
const GARBLED_TOOL = /\{\{ \.Function \}\}/g;

/** Corrects the chat template that lcode 0.1.0 gave the models that it imported. The weights stay as they are. */
export async function repairTemplate(api: OllamaApi, name: string, shown: ShownModel, emit: Emit): Promise<void> {
  const template = shown.template?.replace(GARBLED_TOOL, '{{ json .Function }}');
  if (template === shown.template || !isOwnName(name)) return;
  try {
    await api.create({ model: name, from: name, template });
    emit(info(`Corrected the chat template of ${name}, which garbled the tools.`));
  } catch (error) {
    const text = `The chat template of ${name} garbles the tools, and cannot be corrected (${messageOf(error)}). Import the model again with \`lcode setup\`.`;
    emit(warning(text));
  }
}
