import { SqlMigration } from './sql-migration';

export class OneGate1799013000000 extends SqlMigration {
  protected readonly sql = `
    -- Where the message was changed after a decision, no one is known to have seen it.
    ALTER TABLE reviews ADD commit_message text NOT NULL DEFAULT '';
    UPDATE reviews SET commit_message = sessions.commit_message FROM sessions
    WHERE sessions.id = session_id AND (status NOT IN ('OPEN', 'LANDING') OR NOT EXISTS (
      SELECT FROM journal_entries entry
      WHERE aggregate_kind = 'session' AND aggregate_id = sessions.id AND type = 'session.message_changed'
        AND entry.created_at > (
          SELECT max(own.created_at) FROM reviews own
          WHERE own.session_id = sessions.id AND own.carried_from_id IS NULL AND own.position <= reviews.position
        )
    ));

    ALTER TABLE validations ADD rules_folder text NOT NULL DEFAULT '';
    UPDATE validations SET rules_folder = subdirectory FROM projects
    WHERE projects.id = project_id AND subdirectory <> '';

    ALTER TABLE reviews ADD target_branch text NOT NULL DEFAULT '';
    UPDATE reviews SET target_branch = sessions.target_branch FROM sessions WHERE sessions.id = session_id;

    ALTER TABLE work_packages ADD target_branch text;
    UPDATE work_packages package SET target_branch = coalesce(
      (SELECT target_branch FROM sessions WHERE id = review_session_id),
      (SELECT target_branch FROM projects WHERE id = package.project_id)
    ) WHERE branch IS NOT NULL;

    ALTER TABLE sessions ADD rules_branch text;
    UPDATE sessions SET rules_branch = package.target_branch FROM work_packages package
    WHERE package.project_id = sessions.project_id AND package.branch = sessions.target_branch;

    ALTER TABLE sessions ADD package_hold text;
    UPDATE sessions SET package_hold = CASE
      WHEN merge_head IS NULL THEN 'A chunk lands by itself, once QA has passed it and no question waits.'
      ELSE 'Its work package is not in its final review.' END
    FROM work_packages package
    WHERE package.id = work_package_id AND sessions.status = 'OPEN'
      AND (package.status <> 'IN_REVIEW' OR review_session_id IS DISTINCT FROM sessions.id);
  `;
}
