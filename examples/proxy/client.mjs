// The official Node SDK, unchanged: npm install openai && OPENAI_BASE_URL=http://127.0.0.1:8000/v1 node client.mjs
import OpenAI from "openai";

const client = new OpenAI();
const [model, question] = ["gpt-4o-mini", process.argv[2] ?? "Who wrote Hamlet?"];
const messages = [{ role: "user", content: question }];

const completion = await client.chat.completions.create({ model, messages });
console.log(completion.choices[0].message.content, completion.uncertainty.action);

const streamed = await client.chat.completions.stream({ model, messages }).finalChatCompletion();
console.log(streamed.choices[0].message.content, streamed.uncertainty.action);

const response = await client.responses.stream({ model, input: question }).finalResponse();
console.log(response.output.at(-1).content[0].text, response.uncertainty.action);
