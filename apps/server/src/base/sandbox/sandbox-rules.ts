import { listOf } from '@countersign/core';
import type { Rules } from '../projects/rules.service';

/** What an agent must know of the sandbox, so that it does not take a refusal for a fault of the project. */
export function sandboxRules(isOn: boolean, { config: { network }, fault }: Rules): string {
  if (!isOn) return 'There is no sandbox: commands run on the machine itself, so stay within the checkout.';
  const files =
    'Commands run in a sandbox. They can write only in the checkout, and in a HOME and a /tmp of their own. The rest of the machine, and its secrets, are out of reach.';
  if (fault || network === 'deny') return `${files} They have no network.`;
  if (network === 'allow') return `${files} They can reach the internet.`;
  const hosts = ['package registries', ...(typeof network === 'string' ? [] : network.allow)];
  return `${files} Of the network they reach only ${listOf(hosts, 20)}, through the proxy in their environment. A person can allow more in countersign.yml.`;
}
