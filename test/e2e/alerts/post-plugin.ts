/** Activities that send the mail in their input. */
export const postPlugin = {
  "plugins/post.ts": `
    import { definePlugin, PermanentError } from "@millrace/sdk";

    export default definePlugin({
      name: "post",
      activities: {
        send: {
          run({ mails, fail }, job) {
            for (const mail of mails) job.mail(mail);
            if (fail) throw new PermanentError("no good");
          },
        },
        bytes: {
          run: ({ to }, job) =>
            job.mail({ to, subject: "bytes", attachments: [{ filename: "a.bin", content: Uint8Array.of(0, 255, 10) }] }),
        },
        secret: {
          async run(_input, job) {
            const word = await job.secret("word");
            job.mail({ to: word + "@example.com", subject: "The word is " + word, text: word, key: word });
          },
        },
      },
    });`,
};
