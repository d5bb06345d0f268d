import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const messages = {};
for (const file of readdirSync('locales').sort()) {
  try {
    messages[file.replace('.json', '')] = JSON.parse(readFileSync(`locales/${file}`, 'utf8'));
  } catch (error) {
    console.error(`locales/${file}: ${error.message}`);
    process.exit(1);
  }
}
writeFileSync('out/messages.json', `${JSON.stringify(messages, null, 2)}\n`);
