"""What we know of the JDK, in the notation of `engine.library`."""

PRIMITIVES = ("byte", "short", "char", "int", "long", "float", "double", "boolean")
CONVERSIONS = {
    "byte": "short int long float double Byte Number",
    "short": "int long float double Short Number",
    "char": "int long float double Character",
    "int": "long float double Integer Number Comparable",
    "long": "float double Long Number Comparable",
    "float": "double Float Number",
    "double": "Double Number",
    "boolean": "Boolean",
    "Byte": "Number byte short int long float double",
    "Short": "Number short int long float double",
    "Character": "char int long",
    "Integer": "Number Comparable int long float double",
    "Long": "Number Comparable long float double",
    "Float": "Number float double",
    "Double": "Number double",
    "Boolean": "boolean",
    "String": "CharSequence Comparable Serializable",
}
# All the methods of the interfaces that are implemented most.
INTERFACE_METHODS = {
    "Iterable": ("iterator", "forEach", "spliterator"),
    "Iterator": ("hasNext", "next", "remove", "forEachRemaining"),
    "Closeable": ("close",),
    "AutoCloseable": ("close",),
    "Flushable": ("flush",),
    "Comparable": ("compareTo",),
    "Runnable": ("run",),
    "Callable": ("call",),
}
STANDARD_TYPES = """
*
  toString () String
  hashCode () int
  equals (_) boolean
  getClass () Class<Self>
array <E>
  $each $index E
  length int
  clone () Self
Number Integer Long Double Float Short Byte
  intValue parseInt compare () int
  longValue parseLong () long
  doubleValue parseDouble () double
  floatValue parseFloat () float
  valueOf () Self
Boolean
  parseBoolean booleanValue () boolean
CharSequence
  length () int
  charAt () char
String : CharSequence
  substring trim strip toLowerCase toUpperCase replace replaceAll replaceFirst () String
  format valueOf join repeat concat () String
  indexOf lastIndexOf compareTo codePointAt () int
  isEmpty isBlank contains startsWith endsWith equalsIgnoreCase matches () boolean
  split () array<String>
  getBytes () array<byte>
  toCharArray () array<char>
StringBuilder StringBuffer : CharSequence, Appendable
  append insert () Self
Appendable
Enum
  name () String
  ordinal () int
Type
Class <T> : Type
  cast newInstance () T
  getName getSimpleName () String
  getEnumConstants () array<T>
ParameterizedType GenericArrayType WildcardType TypeVariable : Type
Throwable
  getMessage () String
  getCause () Throwable
Exception Error : Throwable
RuntimeException IOException : Exception
IllegalArgumentException IllegalStateException UnsupportedOperationException NullPointerException : RuntimeException
Object System Thread Character File Path URL URI Charset Pattern Duration Date UUID
Reader Writer InputStream OutputStream : Closeable
StringReader BufferedReader InputStreamReader FileReader CharArrayReader : Reader
StringWriter BufferedWriter OutputStreamWriter FileWriter PrintWriter : Writer, Appendable
ByteArrayInputStream FileInputStream BufferedInputStream : InputStream
ByteArrayOutputStream FileOutputStream BufferedOutputStream PrintStream : OutputStream
Closeable
Runnable
  $call fn<_>
Supplier Callable <T>
  $call fn<T>
  get call () T
Consumer <T>
  $call fn<T,_>
Predicate <T>
  $call fn<T,boolean>
Function <T,R>
  $call fn<T,R>
  apply () R
UnaryOperator <T> : Function<T,T>
BiConsumer BiPredicate <T,U>
  $call fn<T,U,_>
BiFunction <T,U,R>
  $call fn<T,U,R>
  apply () R
Comparator <T>
  $call fn<T,T,int>
Iterator ListIterator Enumeration <E>
  next previous nextElement () E
  forEachRemaining (fn<E,_>) _
Iterable <E>
  $each E
  iterator () Iterator<E>
  forEach (fn<E,_>) _
Collection <E> : Iterable<E>
  size () int
  isEmpty contains () boolean
  stream parallelStream () Stream<E>
  removeIf (fn<E,_>) boolean
List <E> : Collection<E>
  get set remove getFirst getLast removeFirst removeLast () E
  indexOf () int
  subList reversed () List<E>
  listIterator () ListIterator<E>
  sort (fn<E,E,_>) _
  of (T) List<T>
  copyOf (Iterable<T>) List<T>
Set <E> : Collection<E>
  of (T) Set<T>
Queue Deque BlockingQueue <E> : Collection<E>
  peek poll pop take remove element peekFirst peekLast pollFirst pollLast getFirst getLast removeFirst removeLast () E
ArrayList AbstractList CopyOnWriteArrayList Vector ImmutableList <E> : List<E>
LinkedList Stack <E> : List<E>, Deque<E>
ArrayDeque PriorityQueue ConcurrentLinkedQueue LinkedBlockingQueue <E> : Deque<E>, Queue<E>
HashSet LinkedHashSet TreeSet SortedSet EnumSet AbstractSet ImmutableSet <E> : Set<E>
Map <K,V>
  get getOrDefault put putIfAbsent remove () V
  computeIfAbsent (K,fn<K,_>) V
  keySet () Set<K>
  values () Collection<V>
  entrySet () Set<Entry<K,V>>
  forEach (fn<K,V,_>) _
  size () int
HashMap LinkedHashMap TreeMap SortedMap EnumMap IdentityHashMap WeakHashMap AbstractMap <K,V> : Map<K,V>
ConcurrentMap ConcurrentHashMap NavigableMap ImmutableMap <K,V> : Map<K,V>
Entry <K,V>
  getKey () K
  getValue () V
Optional <E>
  get orElse orElseGet orElseThrow () E
  map (fn<E,R>) Optional<R>
  flatMap (fn<E,R>) R
  filter ifPresent (fn<E,_>) Optional<E>
  of ofNullable (T) Optional<T>
Stream <E>
  map (fn<E,R>) Stream<R>
  flatMap (fn<E,R>) R
  filter peek takeWhile dropWhile (fn<E,_>) Stream<E>
  forEach anyMatch allMatch noneMatch mapToInt mapToLong mapToDouble (fn<E,_>) _
  sorted distinct limit skip parallel () Stream<E>
  findFirst findAny min max () Optional<E>
  toList () List<E>
  of (T) Stream<T>
ThreadLocal AtomicReference WeakReference SoftReference Reference Future <T>
  get getAndSet () T
CompletableFuture <T> : Future<T>
  join () T
  thenApply (fn<T,R>) CompletableFuture<R>
  thenAccept (fn<T,_>) _
Arrays
  asList (T) List<T>
  stream (array<T>) Stream<T>
  copyOf copyOfRange (T) T
Collections
  singletonList (T) List<T>
  unmodifiableList unmodifiableSet unmodifiableMap unmodifiableCollection synchronizedList (T) T
Objects Preconditions
  requireNonNull checkNotNull (T) T
Math
  min max abs (T) T
"""
