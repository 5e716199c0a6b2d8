import { words } from '../format.js';
import type { FitObstacleReason } from '../generated/operations.js';

const OBSTACLES: Partial<Record<FitObstacleReason, string>> = {
  NODE_NOT_READY: 'Not ready',
  NODE_CORDONED: 'Cordoned',
  NODE_SELECTOR: 'Labels do not match',
  TAINT: 'Taint not tolerated',
  CARD_MODEL: 'Other kind of card',
  TOO_FEW_CARDS: 'Too few cards',
  CARD_UNHEALTHY: 'Cards unhealthy',
  CARD_SLOTS: 'No free slot',
  CARD_MEMORY: 'Too little card memory',
  CARD_CORES: 'Too little card compute',
  CARD_IN_USE: 'Cards in use',
  HOST_CPU: 'Too little CPU',
  HOST_MEMORY: 'Too little host memory',
  HOST_PODS: 'Pod limit reached',
  HOST_RESOURCE: 'Too little of another resource',
};

export const obstacleName = (reason: FitObstacleReason): string => OBSTACLES[reason] ?? words(reason);
