// The rule files and the Grafana dashboard that ship.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { load } from 'js-yaml';

export const MONITORING = resolve('deploy/helm/gpugraph/monitoring');

export const RULE_FILES = readdirSync(MONITORING)
  .filter((file) => file.endsWith('.rules.yaml'))
  .map((file) => join(MONITORING, file));

export const RULE_GROUPS = RULE_FILES.flatMap((file) => load(readFileSync(file, 'utf8')).groups);

export const ALERTS = RULE_GROUPS.flatMap(({ rules }) => rules).filter(({ alert }) => alert);

export const GRAFANA_DASHBOARD = JSON.parse(readFileSync(join(MONITORING, 'grafana-dashboard.json'), 'utf8'));
