import { ControlsService } from './controls.service';
import { EvidenceResolver } from './evidence.resolver';
import { FlakesService } from './flakes.service';
import { LineTrialsJob } from './lines/line-trials.job';
import { LinesService } from './lines/lines.service';
import { MutantsService } from './lines/mutants.service';
import { SurveysService } from './surveys.service';
import { TestEvidenceService } from './test-evidence.service';
import { TrialQueue } from './trial-queue';
import { TrialsService } from './trials.service';
import { VerdictsService } from './verdicts.service';

export const EVIDENCE_PROVIDERS = [
  ControlsService,
  EvidenceResolver,
  FlakesService,
  LinesService,
  LineTrialsJob,
  MutantsService,
  SurveysService,
  TestEvidenceService,
  TrialQueue,
  TrialsService,
  VerdictsService,
];
