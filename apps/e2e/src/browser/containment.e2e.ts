import { projectToken, TokenHolder } from '../api/testing/agents';
import { addProject } from '../api/testing/sessions';
import { expect, test } from '../harness/browser';

test.use({ countersignOptions: { settings: { sandbox: 'off' } } });

test('says when work was not sandboxed, and when it was not planned', async ({ countersign, page }) => {
  const agent = new TokenHolder(
    countersign,
    await projectToken(countersign, (await addProject(countersign)).id),
  );
  const { sessionId } = await agent.call('start_session', { prompt: 'Add a greeting' });
  await agent.call('apply_changes', {
    sessionId,
    changes: [{ type: 'CREATE', path: 'b.txt', content: 'hello\n' }],
  });
  const { createSignInLink } = await countersign.graphql(
    `mutation { createSignInLink(path: "/sessions/${sessionId}") }`,
  );
  await page.goto(createSignInLink);
  await expect(page.getByRole('region', { name: 'Plan' })).toContainText('Ad hoc');

  const notice = page.getByText('Commands are not sandboxed');
  await expect(notice).toBeHidden();
  await agent.call('validate', { sessionId });
  await expect(notice).toBeVisible();
});
