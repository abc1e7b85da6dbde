package dev.trunkline.spring;

import dev.trunkline.Batch;
import dev.trunkline.Delivery;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.MethodIntrospector.MetadataLookup;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** A method with {@link QueueHandler}, and what its signature says. */
final class HandlerMethod {
    /** What the parameter is. */
    private enum Shape {
        BODY(batch -> batch.deliveries().get(0).body()),
        DELIVERY(batch -> batch.deliveries().get(0)),
        BODIES(Batch::bodies),
        BATCH(batch -> batch);

        @SuppressWarnings("ImmutableEnumChecker")
        private final Function<Batch<?>, Object> argument;

        Shape(Function<Batch<?>, Object> argument) {
            this.argument = argument;
        }

        static Shape of(Class<?> parameter) {
            if (parameter == List.class || parameter == Collection.class) {
                return BODIES;
            }
            return parameter == Batch.class ? BATCH : parameter == Delivery.class ? DELIVERY : BODY;
        }
    }

    final Class<?> beanType;
    final Method method;
    final QueueHandler options;
    final Class<?> bodyType;
    private final Object bean;
    private final Method invocable;
    private final Shape shape;

    private HandlerMethod(Object bean, Class<?> beanType, Method method, QueueHandler options) {
        this.bean = bean;
        this.beanType = beanType;
        this.method = method;
        this.options = options;
        if (method.getParameterCount() != 1) {
            throw refusal("it must take one parameter: T, Delivery<T>, List<T> or Batch<T>, for a body of type T.");
        }
        if (method.getReturnType() != void.class
                || AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(beanType, Async.class)) {
            throw refusal("it must be void and not @Async, since its message is acknowledged when it returns.");
        }
        ResolvableType parameter = ResolvableType.forMethodParameter(method, 0, beanType);
        shape = Shape.of(parameter.toClass());
        ResolvableType body = shape == Shape.BODY ? parameter : parameter.getGeneric(0);
        if (body.resolve() == null || body.hasGenerics()) {
            throw refusal(
                    "the body cannot be read as " + body + ". Give it a record or class of its own, or JsonNode.");
        }
        bodyType = ClassUtils.resolvePrimitiveIfNecessary(body.toClass());
        invocable = AopUtils.selectInvocableMethod(method, bean.getClass());
        ReflectionUtils.makeAccessible(invocable);
    }

    static List<HandlerMethod> findAll(ConfigurableListableBeanFactory beans) {
        MetadataLookup<QueueHandler> annotation =
                method -> AnnotatedElementUtils.findMergedAnnotation(method, QueueHandler.class);
        List<HandlerMethod> found = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> known = AutoProxyUtils.determineTargetClass(beans, name);
            if (known != null
                    && !ScopedProxyUtils.isScopedTarget(name)
                    && AnnotationUtils.isCandidateClass(known, QueueHandler.class)
                    && !known.getName().startsWith("org.springframework.")) {
                Class<?> type = ClassUtils.getUserClass(known);
                MethodIntrospector.selectMethods(type, annotation)
                        .forEach((method, options) ->
                                found.add(new HandlerMethod(beans.getBean(name), type, method, options)));
            }
        }
        return found;
    }

    boolean takesBatches() {
        return shape == Shape.BODIES || shape == Shape.BATCH;
    }

    /** Throws what the method threw, since its type decides what becomes of the message. */
    void call(Batch<?> batch) throws Exception {
        try {
            invocable.invoke(bean, shape.argument.apply(batch));
        } catch (InvocationTargetException e) {
            ReflectionUtils.rethrowException(e.getTargetException());
        }
    }

    IllegalStateException refusal(String reason) {
        return new IllegalStateException("@QueueHandler on " + this + ": " + reason);
    }

    @Override
    public String toString() {
        return beanType.getName() + "." + method.getName();
    }
}
