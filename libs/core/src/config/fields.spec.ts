import { secretVariableField } from './fields';

it.each([
  'gsk_abc123',
  `hf_${'aBc'.repeat(11)}`,
  `AIza${'Sy9x'.repeat(9)}`,
  'e3b0c442'.repeat(4),
  `sk_${'A7'.repeat(8)}`,
])('takes %s for a key', (name) => expect(secretVariableField.safeParse(name).success).toBe(false));

it.each([
  'GROQ_API_KEY',
  'HF_TOKEN',
  'hf_token',
  'my_key_2',
  'S3_SECRET',
  'OPENROUTERAPIKEYFORWORK',
  'workApiKey',
])('takes %s for a name', (name) => expect(secretVariableField.safeParse(name).success).toBe(true));
