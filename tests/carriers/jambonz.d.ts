// The jambonz packages ship no types. These are the parts that the tests use.

declare module "@jambonz/verb-specifications" {
  export function validate(logger: object, verbs: object[]): void;
}

declare module "@jambonz/schema" {
  export function validate(logger: object, verbs: object[]): void;
}

declare module "@jambonz/node-client" {
  type Request = { get(name: string): string; body: unknown };
  const client: {
    WebhookResponse: {
      verifyJambonzSignature(secret: string): (request: Request, response: null, next: () => void) => void;
    };
  };
  export default client;
}
