import { basename } from 'node:path';

/** The package has three binaries, which all run the same code. */
const BINARY = basename(process.argv[1] ?? '', '.js');

/** kubectl runs this binary to complete the words after `kubectl gpu`. */
export const IS_KUBECTL_COMPLETER = BINARY === 'kubectl_complete-gpu';
export const IS_KUBECTL_PLUGIN = BINARY === 'kubectl-gpu' || IS_KUBECTL_COMPLETER;

/** The command as it was typed, for help and messages. */
export const COMMAND = IS_KUBECTL_PLUGIN ? 'kubectl gpu' : 'gpugraph';
