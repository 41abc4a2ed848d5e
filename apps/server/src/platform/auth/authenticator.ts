import { parseCookie } from 'cookie';
import { Injectable } from '@nestjs/common';
import { createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { Database } from '../database/database';
import { digest } from '../digest';
import { ServerConfig } from '../server-config';
import { OPERATOR, type Actor } from './actor';

const HOUR_MS = 3_600_000;
export const LINK_LIFETIME_MS = 24 * HOUR_MS;
export const COOKIE_LIFETIME_MS = 30 * 24 * HOUR_MS;

type Purpose = 'link' | 'cookie';
type Recognizer = (token: string) => Promise<Actor | null>;

/** The operator's links and cookies are signed with their token and never hold it; a new token ends them all. */
@Injectable()
export class Authenticator {
  private readonly recognizers: Recognizer[] = [];
  private readonly cookieRecognizers: Recognizer[] = [];

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
  ) {}

  /** Cookies ignore ports, so two servers on one machine need different names. */
  get cookieName(): string {
    return `countersign_${this.sign('cookie name').slice(0, 8)}`;
  }

  /** Adds a kind of bearer token. Call it in `onModuleInit`. */
  recognize(recognizer: Recognizer): void {
    this.recognizers.push(recognizer);
  }

  /** Adds a kind of cookie. Call it in `onModuleInit`. */
  recognizeCookie(recognizer: Recognizer): void {
    this.cookieRecognizers.push(recognizer);
  }

  cookieOf({ cookie = '' }: IncomingHttpHeaders): string {
    return parseCookie(cookie)[this.cookieName] ?? '';
  }

  async identify(headers: IncomingHttpHeaders, socketToken?: string): Promise<Actor | null> {
    const token = socketToken ?? /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
    if (token !== undefined)
      return this.matches(token, this.config.token) ? OPERATOR : recognized(token, this.recognizers);
    const cookie = this.cookieOf(headers);
    if (!this.isValid('cookie', cookie)) return recognized(cookie, this.cookieRecognizers);
    const ended = await this.database.query('SELECT FROM ended_cookies WHERE digest = $1', [digest(cookie)]);
    return ended.length === 0 ? OPERATOR : null;
  }

  /** Says whether it was the operator's. A signature cannot be taken back, so the cookie is listed until it expires. */
  async endCookie(cookie: string): Promise<boolean> {
    if (!this.isValid('cookie', cookie)) return false;
    await this.database.query(
      `WITH expired AS (DELETE FROM ended_cookies WHERE expires_at < now())
       INSERT INTO ended_cookies VALUES ($1, $2) ON CONFLICT DO NOTHING`,
      [digest(cookie), new Date(Date.now() + COOKIE_LIFETIME_MS)],
    );
    return true;
  }

  signInCode(): string {
    return this.issue('link', Date.now() + LINK_LIFETIME_MS);
  }

  /** The cookie's value, or null when the code is wrong or has expired. */
  redeem(code: string): string | null {
    return this.isValid('link', code) ? this.issue('cookie', Date.now() + COOKIE_LIFETIME_MS) : null;
  }

  private issue(purpose: Purpose, expiresAt: number): string {
    const expiry = expiresAt.toString(36);
    return `${expiry}.${this.sign(`${purpose} ${expiry}`)}`;
  }

  private isValid(purpose: Purpose, value: string): boolean {
    const expiresAt = Number.parseInt(value, 36);
    return expiresAt > Date.now() && this.matches(value, this.issue(purpose, expiresAt));
  }

  private matches(given: string, expected: string): boolean {
    // Signing both gives timingSafeEqual the equal lengths that it needs.
    return timingSafeEqual(Buffer.from(this.sign(given)), Buffer.from(this.sign(expected)));
  }

  private sign(text: string): string {
    return createHmac('sha256', this.config.token).update(text).digest('hex').slice(0, 32);
  }
}

async function recognized(secret: string, recognizers: readonly Recognizer[]): Promise<Actor | null> {
  for (const recognizer of recognizers) {
    const actor = await recognizer(secret);
    if (actor) return actor;
  }
  return null;
}
