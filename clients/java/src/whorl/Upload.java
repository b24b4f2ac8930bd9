package whorl;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file in any format that Whorl reads. Its name goes into messages, and is the default id. */
public record Upload(String name, byte[] content) {
    public static Upload of(Path path) throws IOException {
        return new Upload(path.getFileName().toString(), Files.readAllBytes(path));
    }
}
