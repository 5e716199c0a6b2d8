import { useState, type ReactElement } from 'react';
import { useChosenClusters } from '../fleet.js';
import { distinct } from '../format.js';
import { levelName } from '../levels.js';
import { setParams, useParams } from '../navigation.js';
import { Select, TextFilter } from '../ui/filters.js';

/** No label key has a space. */
const OTHER = 'another label';

/** Offers the chosen clusters' levels for the URL parameter `group`. Any other label key can be typed. */
export function LevelPicker(): ReactElement {
  const levels = distinct(useChosenClusters().flatMap(({ topologyLevels }) => topologyLevels));
  const { group = '' } = useParams();
  const [wantsOther, setWantsOther] = useState(false);
  const isOther = wantsOther || (group !== '' && !levels.includes(group));
  const choices = Object.fromEntries(levels.map((key) => [key, `Group by ${levelName(key, levels)}`]));
  return (
    <>
      <Select<string>
        label="Group by"
        choices={{ '': 'No grouping', ...choices, [OTHER]: 'Group by another label' }}
        value={isOther ? OTHER : group}
        onChange={(next) => {
          setWantsOther(next === OTHER);
          if (next !== OTHER) setParams({ group: next });
        }}
      />
      {isOther && <TextFilter name="group" label="Label key to group by" hint="Label key" />}
    </>
  );
}
