import { z } from 'zod';
import { secretVariableField, urlField } from '../fields';

const webhookSchema = z.object({
  url: urlField.describe('Where each notification is posted.'),
  secretEnv: secretVariableField.describe('The variable that holds the secret to sign with.'),
});

export const webhooksSchema = z.record(z.string(), webhookSchema);
