import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { GIB } from '../../src/core/text.js';
import { dedicatedBytes, detectHardware } from '../../src/hardware/detect.js';
import { MIB, thisMachine } from '../../src/hardware/machine.js';
import { divideMemory, spareMemory } from '../../src/hardware/spare.js';
import { tempFolder } from '../support/folders.js';

/** A machine made of sample output, written after each program's documented format. `programs` is keyed by name, or by last argument. */
function detect({ platform = 'linux', ramGib = 32, files = {}, programs = {} }) {
  return detectHardware({
    platform,
    ram: { totalBytes: ramGib * GIB, availableBytes: ramGib * GIB },
    read: async (path) => String(files[path] ?? ''),
    list: async (folder) => [
      ...new Set(
        Object.keys(files).flatMap((path) => (path.startsWith(folder) ? path.slice(folder.length).split('/')[1] : [])),
      ),
    ],
    run: async (program, ...args) => programs[program] ?? programs[args.at(-1)] ?? '',
  });
}

const amdCard = (index, files) =>
  Object.fromEntries(
    Object.entries({ vendor: '0x1002\n', ...files }).map(([name, text]) => [
      `/sys/class/drm/card${index}/device/${name}`,
      text,
    ]),
  );
const APU = { device: '0x1586\n', mem_info_vram_total: 512 * MIB, mem_info_gtt_total: 60 * GIB };

describe('NVIDIA', () => {
  const smi = (rows, rest) => detect({ programs: { 'nvidia-smi': rows }, ...rest });

  test('several cards add up, less an overhead for each', async () => {
    const hardware = await smi('NVIDIA GeForce RTX 4080, 16384, 16384\nNVIDIA GeForce RTX 3060, 12288, 12288\n');
    expect(dedicatedBytes(hardware.gpus)).toBe(28 * GIB);
    expect(spareMemory(hardware)).toEqual({ gpu: 27 * GIB, ram: 24 * GIB });
  });

  test("a full card offers what is free, and what the server's own model holds", async () => {
    const hardware = await smi('NVIDIA GeForce RTX 4080, 16384, 2048\r\n', { platform: 'win32' });
    expect(hardware.gpus).toMatchObject([{ totalBytes: 16 * GIB, freeBytes: 2 * GIB }]);
    expect(spareMemory(hardware).gpu).toBe(1.5 * GIB);
    expect(spareMemory(hardware, { gpu: 10 * GIB, ram: 0 }).gpu).toBe(11.5 * GIB);
    expect(spareMemory(hardware, { gpu: 99 * GIB, ram: 0 }).gpu).toBe(15.5 * GIB);
  });

  test('under WSL the program is off the PATH', async () => {
    const { gpus } = await detect({ programs: { '/usr/lib/wsl/lib/nvidia-smi': 'NVIDIA RTX A2000, 6144, 6000\n' } });
    expect(dedicatedBytes(gpus)).toBe(6 * GIB);
  });

  test('a GB10 that reports no memory shares the RAM', async () => {
    const hardware = await smi('NVIDIA GB10, [N/A], [N/A]\n', { ramGib: 120 });
    expect(dedicatedBytes(hardware.gpus)).toBe(0);
    expect(spareMemory(hardware)).toEqual({ gpu: 111.5 * GIB, ram: 0 });
  });

  test('a card that reports no memory is unknown, neither empty nor unified', async () => {
    const hardware = await smi('NVIDIA A100, [N/A], [Insufficient Permissions]\n');
    expect(hardware.gpus).toEqual([{ name: 'NVIDIA A100', vendor: 'nvidia', unified: false }]);
    expect(spareMemory(hardware)).toEqual({ gpu: 0, ram: 24 * GIB });
    expect(divideMemory(40 * GIB, hardware)).toEqual({ gpu: 40 * GIB, ram: 0 });
  });

  test('a complaint is no card', async () => {
    expect((await smi('No devices were found\nWARNING: infoROM is corrupted, at gpu 0, 1x\n')).gpus).toEqual([]);
  });
});

describe('AMD', () => {
  const card = { mem_info_vram_total: 16 * GIB, mem_info_vram_used: GIB, mem_info_gtt_total: 16 * GIB };

  test('integrated graphics beside a card count for nothing, nor does the GTT of a card', async () => {
    const hardware = await detect({ files: { ...amdCard(0, APU), ...amdCard(1, card), ...amdCard('1-DP-1', card) } });
    expect(dedicatedBytes(hardware.gpus)).toBe(16 * GIB);
    expect(spareMemory(hardware).gpu).toBe(14.5 * GIB);
  });

  test('an APU with a large carve-out is known by its metrics', async () => {
    const apu = amdCard(0, { ...APU, mem_info_vram_total: 4 * GIB, gpu_metrics: '\x80\x00\x02\x01' });
    const { gpus } = await detect({ files: apu, programs: { 'nvidia-smi': 'RTX 4090, 24576, 24000' } });
    expect(dedicatedBytes(gpus)).toBe(24 * GIB);
  });

  test.each([
    [128, 60],
    [32, 24],
  ])('an APU with %i GiB of RAM may use %i GiB', async (ramGib, gib) => {
    expect(spareMemory(await detect({ files: amdCard(0, APU), ramGib }))).toEqual({ gpu: gib * GIB, ram: 0 });
  });

  test('other integrated graphics, which Ollama passes over, are no GPU', async () => {
    expect((await detect({ files: amdCard(0, { ...APU, device: '0x15bf\n' }) })).gpus).toEqual([]);
  });

  test("a model cannot span two makers' cards", async () => {
    const hardware = await detect({ files: amdCard(0, card), programs: { 'nvidia-smi': 'RTX 3060, 12288, 12288' } });
    expect(spareMemory(hardware).gpu).toBe(14.5 * GIB);
  });

  test('on Windows the size comes from the 64-bit value, and is unknown without it', async () => {
    const entry = (driver, line) => `\r\nHKEY_LOCAL_MACHINE\\SYSTEM\\Class\\{4d36e968}\\${driver}\r\n    ${line}\r\n`;
    const names = [
      'AMD Radeon(TM) Graphics',
      'AMD Radeon RX 6700 XT',
      'AMD Radeon RX 580',
      'AMD Radeon(TM) 8060S Graphics',
    ];
    const programs = {
      DriverDesc: names.map((name, index) => entry(`000${index}`, `DriverDesc    REG_SZ    ${name}`)).join(''),
      'HardwareInformation.qwMemorySize': entry('0001', 'HardwareInformation.qwMemorySize    REG_QWORD    0x300000000'),
    };
    const { gpus } = await detect({ platform: 'win32', programs });
    expect(gpus.map(({ name, totalBytes }) => [name, totalBytes])).toEqual([
      [names[1], 12 * GIB],
      [names[2], undefined],
      [names[3], undefined],
    ]);
  });
});

describe('macOS', () => {
  const mac = (chip, ramGib, limit = '0\n') =>
    detect({
      platform: 'darwin',
      ramGib,
      programs: { 'machdep.cpu.brand_string': chip, 'iogpu.wired_limit_mb': limit },
    });

  test.each([
    [16, '0\n', 10.22],
    [48, '0\n', 35.5],
    [32, '28672\n', 27.5],
  ])('with %i GiB and a wired limit of %j the GPU has %d GiB', async (ramGib, limit, gib) => {
    const { gpu, ram } = spareMemory(await mac('Apple M3 Pro\n', ramGib, limit));
    expect([Number((gpu / GIB).toFixed(2)), ram]).toEqual([gib, 0]);
  });

  test('an Intel Mac has no GPU to use', async () => {
    expect(spareMemory(await mac('Intel(R) Core(TM) i9\n', 16))).toEqual({ gpu: 0, ram: 8 * GIB });
  });
});

describe('containers', () => {
  const limited = (folder, max) => ({
    [`${folder}/memory.max`]: `${max}\n`,
    [`${folder}/memory.current`]: 7 * GIB,
    [`${folder}/memory.stat`]: `anon 5\nactive_file 9\ninactive_file ${6 * GIB}\n`,
  });
  const v1 = {
    '/sys/fs/cgroup/memory/memory.limit_in_bytes': 8 * GIB,
    '/sys/fs/cgroup/memory/memory.usage_in_bytes': 7 * GIB,
    '/sys/fs/cgroup/memory/memory.stat': `inactive_file 1\ntotal_inactive_file ${6 * GIB}\n`,
  };

  test.each([
    ['a limit', limited('/sys/fs/cgroup', 8 * GIB), 8, 7],
    ['no limit', limited('/sys/fs/cgroup', 'max'), 64, 64],
    [
      'a limit on a parent',
      { '/proc/self/cgroup': '0::/jobs/one\n', ...limited('/sys/fs/cgroup/jobs', 8 * GIB) },
      8,
      7,
    ],
    ['cgroup v1', v1, 8, 7],
  ])('%s', async (_, files, total, available) => {
    expect((await detect({ ramGib: 64, files })).ram).toEqual({
      totalBytes: total * GIB,
      availableBytes: available * GIB,
    });
  });
});

test('a budget from the settings fills the GPU first', async () => {
  const withCard = await detect({ programs: { 'nvidia-smi': 'RTX 3060, 12288, 100' } });
  expect(divideMemory(20 * GIB, withCard)).toEqual({ gpu: 12 * GIB, ram: 8 * GIB });
  expect(divideMemory(20 * GIB, await detect({}))).toEqual({ gpu: 0, ram: 20 * GIB });
  expect(divideMemory(20 * GIB)).toEqual({ gpu: 20 * GIB, ram: 0 });
});

test.each([
  ['missing', undefined],
  ['failing', 'echo "RTX, 1, 1"; exit 9'],
  ['hanging', 'echo "RTX, 1, 1"; exec sleep 600'],
])('a %s probe gives nothing', async (_, script) => {
  const probe = join(tempFolder(script && { probe: `#!/bin/sh\n${script}` }), 'probe');
  if (script) chmodSync(probe, 0o755);
  expect(await thisMachine(300).run(probe)).toBe('');
});
