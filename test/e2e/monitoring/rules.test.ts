import { describe, expect, inject, it } from 'vitest';
import { RULE_FILES, RULE_GROUPS } from '../../support/monitoring.js';
import { startProcess } from '../../support/servers/processes.js';

describe.runIf(inject('promtool'))('the rule files', () => {
  it('pass promtool, and name each group once, as one PrometheusRule needs', async () => {
    const { code, stdout, stderr } = await startProcess(inject('promtool'), ['check', 'rules', ...RULE_FILES]).exited;
    expect(code, stdout + stderr).toBe(0);
    expect(stdout.match(/SUCCESS/g)).toHaveLength(RULE_FILES.length);
    const names = RULE_GROUPS.map(({ name }) => name);
    expect(names).toEqual([...new Set(names)]);
  });
});
