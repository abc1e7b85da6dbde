package dev.trunkline.support;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The rules for every module. Each has a {@code GuardsTest} in its root package, which says what it may use. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class Boundaries {
    protected static final String CORE = "dev.trunkline";
    protected static final String CORE_INTERNALS = "dev.trunkline.internal..";

    /** The module's name, which is also its root package. */
    protected final String module = getClass().getPackageName();

    protected JavaClasses compiled;
    private final List<String> allowed;
    private final Map<String, Set<ModuleDescriptor.Exports>> exportsByLocation = new HashMap<>();

    /** The packages that the module may use besides its own, the JDK's and JSpecify, in ArchUnit's notation. */
    protected Boundaries(String... allowed) {
        this.allowed = List.of(allowed);
    }

    @BeforeAll
    final void readClasses() {
        // The rules go by names, and reading the libraries' classes would take most of the time.
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        compiled = new ClassFileImporter().importPath("target/classes");
    }

    @Test
    final void itUsesOnlyTheModulesAndLibrariesThatItMay() {
        String[] packages = Stream.of(
                        Stream.of("java..", "javax..", "org.jspecify.."),
                        compiled.stream().map(JavaClass::getPackageName).distinct(),
                        allowed.stream())
                .flatMap(some -> some)
                .toArray(String[]::new);
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(compiled);
    }

    @Test
    final void itUsesAnotherModulesInternalsOnlyIfThatModuleNamesIt() {
        noClasses()
                .should()
                .dependOnClassesThat(describe(
                        "are internal, and not exported to " + module + " by their module-info.java",
                        type -> isForeignInternal(type.getBaseComponentType())))
                .check(compiled);
    }

    /**
     * A root package holds both what the other packages use, such as a handler's interface, and what uses them. So each
     * of its classes counts on its own.
     */
    @Test
    final void itsPartsFormNoCycle() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        if (!compiled.contain(type.getName())) {
                            return SliceIdentifier.ignore();
                        }
                        boolean inRoot = type.getPackageName().equals(module);
                        return SliceIdentifier.of(inRoot ? type.getName().split("\\$", 2)[0] : type.getPackageName());
                    }

                    @Override
                    public String getDescription() {
                        return "the packages, and the classes of the root package";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(compiled);
    }

    static boolean isInternal(String packageName) {
        return packageName.matches("dev\\.trunkline(\\.\\w+)?\\.internal(\\..*)?");
    }

    /** Those of the module that holds the class. One with no module-info.java exports nothing that is internal. */
    final Set<ModuleDescriptor.Exports> exportsBeside(JavaClass type) {
        String file = type.getName().replace('.', '/') + ".class";
        String location =
                getClass().getClassLoader().getResource(file).toString().replace(file, "module-info.class");
        return exportsByLocation.computeIfAbsent(location, descriptor -> {
            try (InputStream bytes = URI.create(descriptor).toURL().openStream()) {
                return ModuleDescriptor.read(bytes).exports();
            } catch (FileNotFoundException none) {
                return Set.of();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private boolean isForeignInternal(JavaClass type) {
        return isInternal(type.getPackageName())
                && !compiled.contain(type.getName())
                && exportsBeside(type).stream()
                        .noneMatch(export -> export.source().equals(type.getPackageName())
                                && export.targets().contains(module));
    }
}
