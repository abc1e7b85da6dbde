package dev.trunkline.spring;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trunkline.Trunkline;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

/** Spring Boot 3.5.0 to 3.5.12 pin jackson-annotations 2.19, on which no Jackson 3 runs. */
class OldJacksonAnnotationsTest {
    static class WithoutAMapper implements Runnable {
        @Override
        public void run() {
            // Never connected to: the failure comes first.
            Trunkline.open(new SimpleDriverDataSource());
        }
    }

    static class WithTheApplicationsMapper implements Runnable {
        @Override
        public void run() {
            var beans = new DefaultListableBeanFactory();
            beans.registerSingleton("mapper", new ObjectMapper());
            ApplicationJson.in(beans);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {WithoutAMapper.class, WithTheApplicationsMapper.class})
    void theStartSaysWhatToAdd(Class<?> start) throws Exception {
        try (var loader = withoutTheNewAnnotations()) {
            var constructor = loader.loadClass(start.getName()).getDeclaredConstructor();
            constructor.setAccessible(true);

            assertThatThrownBy(((Runnable) constructor.newInstance())::run)
                    .hasMessageContaining("Add the dependency com.fasterxml.jackson.core:jackson-annotations:2.21");
        }
    }

    /** Jackson 2 is left whole, since its release here needs them too. */
    private static URLClassLoader withoutTheNewAnnotations() throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(new File(entry).toURI().toURL());
        }
        return new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.equals("com.fasterxml.jackson.annotation.JsonSerializeAs")) {
                    throw new ClassNotFoundException(name);
                }
                return name.startsWith("com.fasterxml.jackson.") ? Class.forName(name) : super.findClass(name);
            }
        };
    }
}
