import { Option, type Command } from 'commander';
import { parseCount, parseCpu, parseMemory, parsePercent, parseResource, parseToleration } from '../fit/values.js';
import { GRAPH_FLAGS, URL_FLAG } from '../flags.js';
import { addAction, examples, repeated } from './common.js';

/** What a manifest says itself. */
const POD_OPTIONS = 'cards memory cores family model vendor selector toleration cpu hostMemory resource pods'.split(
  ' ',
);

export function addFitCommand(program: Command): void {
  const fit = program
    .command('fit')
    .description('show where a pod or a job could start now, or what is in the way')
    .option('--cards <number>', 'distinct cards on one node', parseCount, 1)
    .option('--memory <size>', 'of each card: 40Gi, 40G, 40GB, or 40960 for MiB (default: all)', parseMemory)
    .option('--cores <percent>', "of each card's compute; without this or --memory, whole cards", parsePercent)
    .option('--family <name>', 'a chip, such as h100, whatever its memory or form; repeatable', repeated(String))
    .option('--model <name>', 'a card model, or any part of its name; repeatable', repeated(String))
    .option(
      '--vendor <name>',
      'such as nvidia or amd; repeatable',
      repeated((text) => text.toUpperCase()),
    )
    .option('--cluster <name>', 'only this cluster; repeatable', repeated(String))
    .option('-l, --selector <selector>', 'only nodes with these labels, as for kubectl')
    .option(
      '--toleration <taint>',
      'a taint to tolerate, as KEY[=VALUE][:EFFECT]; repeatable',
      repeated(parseToleration),
    )
    .option('--cpu <cores>', "the pod's CPU request, such as 8 or 500m", parseCpu)
    .option('--host-memory <size>', "the pod's memory request, written like --memory", parseMemory)
    .option(
      '--resource <name=amount>',
      'what else each pod asks for, such as rdma/ib=1; repeatable',
      repeated(parseResource),
    )
    .option('--pods <number>', 'how many such pods must start together (default: 1)', parseCount)
    .option('--within <level>', 'all in one domain of this level, which is a node label such as a rack')
    .option('-n, --namespace <name>', "within this namespace's ResourceQuotas, and where a LocalQueue is")
    .option('--queue <name>', "within this queue's quota, and on its flavors' nodes")
    .addOption(
      new Option('-f, --filename <file>', 'the manifests of pods or jobs, or - for standard input').conflicts(
        POD_OPTIONS,
      ),
    )
    .option('--limit <number>', 'how many nodes and domains to list', parseCount, 10)
    .addOption(new Option('-o, --output <format>', 'how to print').choices(['table', 'json']).default('table'))
    .addHelpText(
      'after',
      examples(
        'fit --demo --memory 40Gi',
        'fit --cards 8 --family h100 --toleration team=ml --cpu 64',
        'fit --pods 4 --cards 8 --within topology.kubernetes.io/zone -n vision --queue main',
        'fit -f job.yaml',
      ),
    );
  addAction(fit, [...GRAPH_FLAGS, URL_FLAG], async (invocation) =>
    (await import('../commands/fit.js')).fit(fit.opts(), invocation),
  );
}
