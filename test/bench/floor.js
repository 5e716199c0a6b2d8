// The least that any client can do: page through the cluster, parse it and keep nothing.
import { get } from 'node:http';
import { once } from 'node:events';

for (const plural of ['nodes', 'pods']) {
  let token = '';
  do {
    const [response] = await once(get(`${process.argv[2]}/api/v1/${plural}?continue=${token}`), 'response');
    token = JSON.parse(Buffer.concat(await response.toArray()).toString()).metadata.continue;
  } while (token);
}
