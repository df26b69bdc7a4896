// CE: typo.java:2
public class Other { int x = "text"; }
