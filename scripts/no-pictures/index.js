// Stands in for terminal-image and its 120 packages. marked-terminal imports that for pictures, and is never given any.
export default {};
