import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Written before a call acts. One that never got an outcome was interrupted. */
@Entity('tool_calls')
export class ToolCallEntity {
  @PrimaryColumn('uuid')
  ownerId!: string;

  /** Of its key and its tool. */
  @PrimaryColumn('text')
  digest!: string;

  @Column('text', { nullable: true })
  outcome!: 'succeeded' | 'failed' | null;

  @Column('text', { nullable: true })
  output!: string | null;
}
