import type { Feature } from '../feature.js';
import { JobIndex } from './derive/job-index.js';
import { JOB } from './entity.js';
import { CLAIM_TEMPLATES } from './kinds/claim-templates.js';
import { CONTROLLER_KINDS } from './kinds/controllers.js';
import { NAMESPACES } from './kinds/namespaces.js';
import { GANG_KINDS } from './kinds/tables.js';
import { jobResolvers } from './resolvers.js';

/** What people launch, gathered from pods, their controllers and their gangs. */
export const jobs: Feature = {
  kinds: [...CONTROLLER_KINDS, ...GANG_KINDS, NAMESPACES, CLAIM_TEMPLATES],
  derivations: [JobIndex],
  entities: [JOB],
  resolvers: [jobResolvers],
};
