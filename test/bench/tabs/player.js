// Plays tabs as a child process, so that their traffic does not delay the probes that time the gateway.
import { setTimeout as delay } from 'node:timers/promises';
import { answerCalls } from '../ipc.js';
import { viewAt } from './mix.js';
import { Tab } from './tab.js';
import { emptyTally } from './tally.js';

const { url, dashboard, ...mix } = JSON.parse(process.argv[2]);
const tabs = [];
let tally = emptyTally();

answerCalls({
  /** Opens tabs at an even rate until there are `count`, or closes the latest at once. */
  async setTabs(count, perSecond) {
    for (const tab of tabs.splice(count)) tab.close();
    for (const [had, begun] = [tabs.length, performance.now()]; tabs.length < count; await delay(5)) {
      const due = Math.min(count, had + ((performance.now() - begun) * perSecond) / 1000);
      while (tabs.length < due)
        tabs.push(new Tab({ url, dashboard, view: viewAt(tabs.length, { ...mix, dashboard }), tally: () => tally }));
    }
  },
  loaded: () => tabs.filter((tab) => tab.isLoaded).length,
  /** How often the tabs have been refused, lost their socket or been told of a stale cluster, in this phase. */
  setbacks: () => Object.values(tally.faults).reduce((sum, count) => sum + count, tally.staleAnswers),
  takeTally() {
    const taken = tally;
    tally = emptyTally();
    return taken;
  },
});
