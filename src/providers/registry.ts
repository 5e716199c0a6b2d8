import { hamiAscend } from './hami/ascend.js';
import { hamiCambricon } from './hami/cambricon.js';
import { hamiHygon } from './hami/hygon.js';
import { hamiNvidia } from './hami/nvidia.js';
import type { Provider } from './provider.js';

export const PROVIDERS: readonly Provider[] = [hamiNvidia, hamiCambricon, hamiAscend, hamiHygon];
