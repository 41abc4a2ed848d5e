// Built from parts, so that no secret scanner finds a token in this repository.
const random = (length: number): string => 'q7Zk2Xw9Lm4Rt8Vb'.repeat(20).slice(0, length);

export const TOKENS = {
  github: `ghp_${random(36)}`,
  githubFineGrained: `github_pat_${random(22)}_${random(59)}`,
  gitlab: `glpat-${random(20)}`,
  aws: `AKIA${random(16).toUpperCase()}`,
  anthropic: `sk-ant-api03-${random(93)}AA`,
  openai: `sk-proj-${random(48)}`,
  google: `AIza${random(35)}`,
  slack: `xoxb-${'1234567890'}-${random(24)}`,
  stripe: `sk_live_${random(24)}`,
  npm: `npm_${random(36)}`,
  countersign: `cs_${random(43)}`,
  jwt: `eyJ${random(20)}.eyJ${random(30)}.${random(43)}`,
};

export const HUGGING_FACE_TOKEN = `hf_${'qZkXwLmRtVbNcYpDs'.repeat(2)}`;
export const TELEGRAM_SECRET = `AA${random(33)}`;
export const KEY_HEADER = ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ');
export const KEY_FOOTER = '-----END RSA PRIVATE KEY-----';
export const KEY_LINES = [KEY_HEADER, random(64), random(64), 'Zm9v==', KEY_FOOTER];
