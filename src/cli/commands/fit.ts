import { InputError, quote } from '../../base/errors.js';
import { parseSelector } from '../../kube/selector.js';
import { VENDORS } from '../../features/cards/model/card.js';
import { familyMatcher, familyOf } from '../../features/cards/model/family.js';
import { loadConfig, type Invocation } from '../../app/config.js';
import { connect } from '../connect.js';
import type { Connection } from '../connection.js';
import { askFit, FIT } from '../fit/ask.js';
import { reportLines, requestLine } from '../fit/report.js';
import { Messages } from '../messages.js';
import { askWhole } from '../responses.js';
import { EXIT, printMessage, printResult, type ExitCode } from '../terminal.js';
import { needsOf, type FitOptions } from '../fit/values.js';

const MODELS = 'query Models($clusters: [String!]) { capacityBy(by: MODEL, filter: { clusters: $clusters }) { key } }';

/** "It fits nowhere" is an answer, and so a success. */
export async function fit(options: FitOptions, invocation: Invocation): Promise<ExitCode> {
  const { memory, hostMemory, selector, vendor: vendors, cluster: clusters } = options;
  if (options.filename !== undefined)
    return (await import('../fit/files.js')).fitFile(options.filename, options, invocation);
  // Reading a large cluster takes a while, so what can be refused without it is refused first.
  if (selector !== undefined) parseSelector(selector);
  const unknown = vendors?.find((name) => !(VENDORS as readonly string[]).includes(name));
  if (unknown !== undefined)
    throw new InputError(`--vendor ${quote(unknown)} is not known. The vendors are: ${VENDORS.join(', ')}.`);
  const config = await loadConfig(invocation);
  if (memory) printMessage(`--memory ${memory.reading}`);
  if (hostMemory) printMessage(`--host-memory ${hostMemory.reading}`);

  const messages = new Messages();
  const connection = await connect(config, invocation, { needs: needsOf([options]), onNotice: messages.notice });
  try {
    const request = {
      cards: options.cards,
      memoryMiB: memory?.mib,
      corePercent: options.cores,
      vendors,
      models: options.model && (await modelsMeant(connection, options.model, clusters)),
      families: options.family,
      clusters,
      nodeSelector: selector,
      tolerations: options.toleration,
      cpuCores: options.cpu,
      hostMemoryBytes: hostMemory?.bytes,
      resources: options.resource,
      pods: options.pods,
      within: options.within,
      namespace: options.namespace,
      queue: options.queue,
    };
    const { data, extensions } = await askFit(connection, FIT, { request, first: options.limit });
    const staleness = messages.reportOn(extensions, clusters);
    if (!config.demo && data.clusters.some(({ simulated }) => simulated)) printMessage('The data is simulated.');
    await printResult(
      options.output === 'json'
        ? JSON.stringify({ request, ...data.fit, ...staleness }, null, 2)
        : reportLines(requestLine(options, request.models), options.pods ?? 1, data.fit).join('\n'),
    );
    return EXIT.success;
  } finally {
    await connection.close();
  }
}

/** A name that matches no model is passed on, for the gateway to refuse with those that exist. */
async function modelsMeant(
  connection: Connection,
  typed: readonly string[],
  clusters: FitOptions['cluster'],
): Promise<string[]> {
  const { data } = await askWhole<{ capacityBy: { key: string | null }[] }>(connection, MODELS, { clusters });
  const known = data.capacityBy.flatMap(({ key }) => key ?? []);
  return [...new Set(typed.flatMap((name) => matchingModels(name, known)))];
}

/** Whole words and families come before fragments, so that `A10` is not also an A100, nor `L4` an L40S. */
export function matchingModels(name: string, known: readonly string[]): string[] {
  if (known.includes(name)) return [name];
  const words = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[\s_-]+/g, ' ')
      .trim();
  const wanted = words(name);
  const byWords = known.filter((model) => ` ${words(model)} `.includes(` ${wanted} `));
  const isFamily = familyMatcher([name]);
  const byFamily = known.filter((model) => isFamily(familyOf(null, model)));
  const byFragment = known.filter((model) => words(model).includes(wanted));
  const found = [byWords, byFamily, byFragment].find((models) => models.length > 0);
  return wanted !== '' && found ? found.sort() : [name];
}
