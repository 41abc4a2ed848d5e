import { Field, InputType } from '@nestjs/graphql';

@InputType({ description: 'A file for an agent: text, a PDF, or a PNG, JPEG, GIF or WebP image.' })
export class AttachmentInput {
  @Field(() => String, { description: "The file's name." })
  name!: string;

  @Field(() => String, { description: 'Its bytes, in base64.' })
  content!: string;
}
