import { completionBlockers, CountersignError, describeBlockers, textParameter } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { SessionsService } from '../../../base/sessions/sessions.service';
import { GateService } from '../../../change/gate/gate.service';
import { ChecksService } from '../../../change/validations/checks.service';
import { ValidationsService } from '../../../change/validations/validations.service';
import type { Performance } from '../action';
import { ActionRegistry } from '../action-registry';

/** It moves no branch. The gate asks a person once the checks leave nothing else in the way. */
@Injectable()
export class CloseCommit implements OnModuleInit {
  constructor(
    private readonly registry: ActionRegistry,
    private readonly sessions: SessionsService,
    private readonly checks: ChecksService,
    private readonly validations: ValidationsService,
    private readonly gate: GateService,
  ) {}

  onModuleInit(): void {
    this.registry.add({
      name: 'close_commit',
      description: 'Sets the commit message, runs the checks, and hands the work to the gate.',
      parameters: [textParameter('message', '')],
      approval: 'never',
      perform: (performance) => this.perform(performance),
    });
  }

  private async perform({ session, values, controls, say }: Performance): Promise<void> {
    const sessionId = session.id;
    const message = values['message'];
    if (message) await this.sessions.setCommitMessage({ sessionId, message });
    const queued = await this.checks.run({ sessionId });
    await Promise.all(queued.map((one) => this.validations.finished(one, controls.signal)));

    const { gate } = await this.gate.evaluate(await this.sessions.get(sessionId));
    if (gate.nextStep === 'MAKE_CHANGES' || completionBlockers(gate).length > 0) {
      throw new CountersignError('GATE_CLOSED', `The gate is closed.\n${describeBlockers(gate.blockers)}`);
    }
    say('Nothing has landed yet. What is left is a person’s decision.');
    say(describeBlockers(gate.blockers));
  }
}
