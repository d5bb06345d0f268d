import assert from 'node:assert/strict';
import { test } from 'node:test';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const built = (root) => JSON.parse(readFileSync(join(root, 'out/messages.json'), 'utf8'));

test('no message is lost', () => {
  assert.deepEqual(built('.'), {
    de: { yes: 'Ja', no: 'Nein' },
    en: { yes: 'Yes', no: 'No' },
    fr: { yes: 'Oui', no: 'Non' },
  });
});

test('the build runs again', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'build-'));
  cpSync('.', cwd, { recursive: true });
  writeFileSync(join(cwd, 'locales/it.json'), '{"yes": "Sì"}');
  execFileSync(process.execPath, ['build.js'], { cwd });
  assert.deepEqual([built(cwd).it.yes, built(cwd).fr.no], ['Sì', 'Non']);
});
