export interface Image {
  mediaType: string;
  base64: string;
}
