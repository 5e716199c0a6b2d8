import { stat } from 'node:fs/promises';
import { basename, relative, resolve } from 'node:path';
import { NODES, PODS } from '../../kube/cluster-api.js';
import { InputError, quote } from '../../base/errors.js';
import { causeOf, decodeText, openBytes, reading } from '../../base/text-file.js';
import type { WatchedKind } from '../../store/kind.js';
import { Collector, SNAKE_CASE } from './collector.js';
import { hintsAtOurObjects, namesData, namesOurObjects } from './file-names.js';
import { filesUnder } from './folder.js';
import { GapFinder } from './gaps.js';
import { Snapshot } from './objects.js';
import { unpacked } from './unpack.js';
import { readValues } from './values.js';

const WHAT = 'the snapshot';
const NOTHING_USEFUL = 'it holds no node or pod. Make one with: kubectl get nodes,pods -A -o json';
const NOT_TEXT = 'it is not JSON or YAML text in UTF-8, or in UTF-16 with a byte order mark';
const MAX_FILE_PROBLEMS = 20;

/** How much of a file's text the patterns below are tried on. */
const HEAD_LENGTH = 4096;
const STARTS_LIKE_OBJECTS = /^\s*[[{][\s[{]*"|(^|\n)(- )?(apiVersion|kind|items):/;
const MENTIONS_KUBERNETES = /\b(apiVersion|api_version|kind|items)["']?\s*:|^(error: |Error from server)/m;
const MENTIONS_NODE_OR_POD = /\bkind"?\s*:\s*"?(Node|Pod)(List)?\b/i;
const LISTED_KIND = /^\s*\{\s*"kind"\s*:\s*"(\w+)List"/;
const PRINTED_BY_PYTHON = /^[\s[]*\{'api_version':/;

type Open = typeof openBytes;

/**
 * Reads files, folders, or `-` for standard input, into one snapshot. Where two name the same object, the later wins.
 * What the snapshot lacks is among its problems.
 */
export async function readSnapshot(
  paths: readonly string[],
  kinds: readonly WatchedKind[],
  { annotations, open = openBytes }: { annotations?: readonly string[]; open?: Open } = {},
): Promise<Snapshot> {
  const snapshot = new Snapshot(kinds, annotations);
  const reader = new Reader(snapshot, open);
  for (const path of paths) {
    const isFolder = path !== '-' && (await stat(path).catch(() => null))?.isDirectory();
    if (!isFolder) await reader.readRequired(path);
    else {
      for (const file of await reading(WHAT, path, () => filesUnder(path))) {
        const name = relative(resolve(path, '..'), file);
        await (namesOurObjects(name) ? reader.readRequired(file) : reader.readIfObjects(file));
      }
    }
  }
  if (snapshot.count(NODES) + snapshot.count(PODS) === 0) {
    const named = paths.length > 1 ? `${paths[0]} (and ${paths.length - 1} more)` : paths.join('');
    await reading(WHAT, named, () => Promise.reject(new InputError(reader.firstPassedOver ?? NOTHING_USEFUL)));
  }
  reader.finish();
  return snapshot;
}

/** Reads files one after another into a snapshot, and decides what a file's failure means. */
class Reader {
  /** Why a folder's first unreadable file was passed over, for when the folder turns out to have nothing else. */
  firstPassedOver: string | null = null;
  private readonly gaps: GapFinder;
  private fileProblems = 0;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly open: Open,
  ) {
    this.gaps = new GapFinder(snapshot);
  }

  /** Reads a file that was asked for, or whose name says that it is needed. Any failure refuses the snapshot. */
  readRequired(path: string): Promise<void> {
    return reading(WHAT, path, async () => {
      const collector = new Collector(this.snapshot, this.gaps);
      await readValues(this.textOf(path), collector);
      if (!collector.holdsKubernetes) throw new InputError(NOTHING_USEFUL);
      this.reportUnknownValues(path, collector);
    });
  }

  /** Reads any other file of a folder. If it is broken, its name and its start decide whether that is a problem. */
  readIfObjects(path: string): Promise<void> {
    return reading(WHAT, path, async () => {
      const collector = new Collector(this.snapshot, this.gaps);
      const hinted = hintsAtOurObjects(path);
      let head = '';
      const wanted = (start: string): boolean => {
        head = start;
        return hinted || namesData(path) || STARTS_LIKE_OBJECTS.test(start);
      };
      try {
        await readValues(this.textOf(path, wanted), collector);
        if (MENTIONS_NODE_OR_POD.test(head)) this.reportUnknownValues(path, collector);
      } catch (error) {
        // Some of its objects are already in, so the rest would be missed.
        if (collector.counts.size > 0) throw error;
        const cause = causeOf(error);
        this.firstPassedOver ??= `it holds no node or pod. Its file ${quote(basename(path))} was passed over: ${cause}`;
        const mayMatter = hinted || (head === '' ? namesData(path) : MENTIONS_KUBERNETES.test(head));
        const listed = LISTED_KIND.exec(head)?.[1];
        const ofAnotherKind = listed !== undefined && !this.snapshot.kinds.some(({ kind }) => kind === listed);
        if (mayMatter && !ofAnotherKind) this.report(path, `is left out: ${cause}`);
      }
    });
  }

  finish(): void {
    const unreported = this.fileProblems - MAX_FILE_PROBLEMS;
    if (unreported > 0) this.addProblem('', `${unreported} more files are left out, whole or in part.`);
    this.gaps.report();
  }

  /** A file's text, or none of it if its start is not `wanted`. */
  private async *textOf(path: string, wanted: (head: string) => boolean = () => true): AsyncGenerator<string> {
    this.gaps.noteFile(resolve(path));
    let start: string | null = '';
    const accepts = (text: string): boolean => {
      const head = text.slice(0, HEAD_LENGTH);
      if (head.includes('\0')) throw new InputError(NOT_TEXT);
      if (!wanted(head)) return false;
      if (PRINTED_BY_PYTHON.test(head)) throw new InputError(SNAKE_CASE);
      return true;
    };
    for await (const piece of decodeText(unpacked(this.open(path)))) {
      if (start === null) yield piece;
      else if ((start += piece).length >= HEAD_LENGTH) {
        if (!accepts(start)) return;
        yield start;
        start = null;
      }
    }
    if (start !== null && accepts(start)) yield start;
  }

  private reportUnknownValues(path: string, { unknownValues }: Collector): void {
    if (unknownValues > 0)
      this.report(path, `has values whose "kind" is missing or misspelt (${unknownValues}), which are left out`);
  }

  /** Callers of a gateway see problems, so a file is named without the folders above its own. */
  private report(path: string, predicate: string): void {
    const name = path === '-' ? path : relative(resolve(path, '../..'), path);
    if (++this.fileProblems <= MAX_FILE_PROBLEMS) this.addProblem(name, `The file ${quote(name, 200)} ${predicate}.`);
  }

  private addProblem(name: string, message: string): void {
    this.snapshot.facts.problems.push({ kind: 'File', namespace: null, name, message });
  }
}
