import { z } from 'zod';
import { urlField, variableNameField } from '../fields';

const webhookSchema = z.object({
  url: urlField.describe('Where each notification is posted.'),
  secretEnv: variableNameField.describe('The variable that holds the secret to sign with.'),
});

export const webhooksSchema = z.record(z.string(), webhookSchema);
