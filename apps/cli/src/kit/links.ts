import { messageOf } from '@countersign/core';
import type { Client } from './client';
import { CreateSignInLinkDocument } from './links.generated';
import type { Output } from './output';

export async function signInLink(client: Client, path: string): Promise<string> {
  return (await client.request(CreateSignInLinkDocument, { path })).createSignInLink;
}

/** A link to mention in passing. It signs in only on a terminal: a log or a transcript gets the bare address. */
export async function linkTo(client: Client, output: Output, path: string): Promise<string> {
  return output.onTerminal ? signInLink(client, path) : new URL(path, client.url).href;
}

export async function openInBrowser(output: Output, link: string): Promise<void> {
  try {
    const { default: open } = await import('open');
    await open(link);
  } catch (error) {
    output.warn(`No browser opened (${messageOf(error)}). Open the link yourself.`);
  }
}
