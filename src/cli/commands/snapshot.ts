import { createWriteStream } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { systemClock } from '../../base/clock.js';
import { ApiError } from '../../kube/cluster-api.js';
import { InputError, messageOf } from '../../base/errors.js';
import { snapshotLines } from '../../offline/snapshot/format.js';
import { Snapshot } from '../../offline/snapshot/objects.js';
import { takeSnapshot } from '../../offline/snapshot/take.js';
import { KINDS } from '../../features/registry.js';
import { loadConfig, type Invocation } from '../../app/config.js';
import type { Config } from '../../app/config-schema.js';
import { namedAnnotationsOf, settingsOf } from '../../app/provider-settings.js';
import { openSources, SIMULATION_NOTICE } from '../../app/sources.js';
import { Failure } from '../../app/failure.js';
import { Messages } from '../messages.js';
import { EXIT, printMessage, type ExitCode } from '../terminal.js';

/** Nothing is written until all has been read, so a failure never leaves half a snapshot. */
export async function snapshot(invocation: Invocation): Promise<ExitCode> {
  const config = await loadConfig(invocation);
  if (config.url !== undefined)
    throw new InputError('A gateway keeps no raw objects, so "snapshot" needs a cluster or a file, and not "url".');
  if (config.demo) printMessage(SIMULATION_NOTICE);
  const taken = await take(config);
  // The problems of files were printed as the files were read.
  if (!config.snapshots?.length) for (const { message } of taken.facts.problems) printMessage(message);

  const { output = '-' } = invocation.options as { output?: string };
  if (output === '-') await pipeline(snapshotLines(taken), process.stdout, { end: false });
  else await writeWhole(output, snapshotLines(taken));
  return EXIT.success;
}

async function take(config: Config): Promise<Snapshot> {
  const sources = await openSources(config, systemClock, new Messages().notice);
  const taken = new Snapshot(KINDS, namedAnnotationsOf(config));
  try {
    for (const { name, api, simulated = false, snapshot: file } of sources.clusters) {
      taken.facts.takenAt ??= file ? file.takenAt : systemClock.now();
      taken.facts.simulated ||= simulated;
      taken.facts.problems.push(...(file?.problems ?? []));
      await takeSnapshot(api, taken, systemClock, new AbortController().signal, settingsOf(config)).catch(
        (error: unknown) => {
          throw error instanceof ApiError ? new Failure(`The cluster ${name} cannot be read. ${error.message}`) : error;
        },
      );
    }
  } finally {
    sources.stop();
  }
  return taken;
}

/** A file is replaced only by a whole one, keeping its mode and any link to it. A pipe or device is just written to. */
async function writeWhole(path: string, lines: Iterable<string>): Promise<void> {
  const existing = await stat(path).catch(() => null);
  const target = existing?.isFile() ? await realpath(path) : path;
  const partial = existing && !existing.isFile() ? null : `${target}.${process.pid}.partial`;
  try {
    await pipeline(
      lines,
      partial === null ? createWriteStream(target) : createWriteStream(partial, { flags: 'wx', mode: existing?.mode }),
    );
    if (partial !== null) await rename(partial, target);
  } catch (error) {
    if (partial !== null) await rm(partial, { force: true }).catch(() => undefined);
    throw new Failure(`Cannot write ${path}: ${messageOf(error).replace(/, \w+ '.*/, '')}.`);
  }
}
