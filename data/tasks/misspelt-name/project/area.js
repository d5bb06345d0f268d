export function area(width, height) {
  return width * heigth;
}
