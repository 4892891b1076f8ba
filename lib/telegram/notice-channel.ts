import type { Channel } from "@/lib/notices/channel";
import { botApi, botRefusal } from "@/lib/outbound/bot-api";

export const telegramChannel: Channel = {
  name: "telegram",
  isOn: ({ settings }) => settings.telegram !== undefined,
  async send(service, { id: userId }, { subject, paragraphs, link }) {
    const linked = await service.db.telegramLink.findUnique({ where: { userId } });
    if (!linked) return;
    const message = [subject, ...paragraphs, link].join("\n\n");
    try {
      await botApi(service).sendMessage(Number(linked.telegramId), message, {
        link_preview_options: { is_disabled: true },
      });
    } catch (error) {
      // The owner has blocked the bot or deleted their account, and trying again won't change that.
      const code = botRefusal(error)?.error_code;
      if (code !== 400 && code !== 403) throw error;
    }
  },
};
